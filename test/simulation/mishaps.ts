import type { Cluster } from './cluster';

/** Starts a fault, and gives back what ends it. */
type Mishap = (cluster: Cluster, seat: number, speed: number) => () => void;

const restartIfDead = (cluster: Cluster, seat: number): void => {
  if (cluster.seats[seat]!.process.isDead) cluster.startNode(seat, cluster.world.dice.chance(0.5));
};

export const MISHAPS: Record<string, Mishap> = {
  killed(cluster, seat) {
    cluster.seats[seat]!.process.kill();
    return () => restartIfDead(cluster, seat);
  },
  frozen(cluster, seat) {
    const { process } = cluster.seats[seat]!;
    process.freeze();
    return () => process.thaw();
  },
  cutOff(cluster, seat) {
    const { process } = cluster.seats[seat]!;
    process.isCutOff = true;
    return () => void (process.isCutOff = false);
  },
  left(cluster, seat) {
    const { node, process } = cluster.seats[seat]!;
    process.run(() => void node?.leave().then(() => process.kill()));
    return () => {
      if (cluster.seats[seat]!.process === process) cluster.startNode(seat);
    };
  },
  feedRestarted(cluster, _seat, speed) {
    cluster.feed!.kill();
    return () => cluster.startFeed(speed);
  },
  storeDown({ world }) {
    world.storeIsDown = true;
    return () => void (world.storeIsDown = false);
  },
  allKilled(cluster, _seat, speed) {
    for (const { process } of cluster.seats) process.kill();
    cluster.feed!.kill();
    return () => {
      cluster.seats.forEach((_, seat) => restartIfDead(cluster, seat));
      cluster.startFeed(speed);
    };
  },
};
