import { ORDER_KIND, orderAddress } from '@tranche/contracts';
import { viewOf, type OrderState, type OrderView, type OrderWorld } from '@tranche/orders';
import type { Address, Resident } from '@tranche/runtime';
import { matchesQuery, type ListQuery } from './queries';

/** Pages through the orders in a shard's memory. Their order is kept between pages, since sorting holds up trading. */
export class ResidentOrders {
  private sorted: Address[] = [];
  private newestRank = -1;

  constructor(
    private readonly residents: ReadonlyMap<Address, Resident>,
    private readonly world: OrderWorld,
  ) {}

  page(query: ListQuery): OrderView[] {
    this.addArrivals();
    const after = orderAddress(query.after);
    const page: OrderView[] = [];
    for (const address of this.sorted) {
      const state = address > after && (this.residents.get(address)?.image.state as OrderState | undefined);
      const view = state && viewOf(state, this.world);
      if (view && matchesQuery(view, query) && page.push(view) === query.limit) break;
    }
    return page;
  }

  private addArrivals(): void {
    const { residents, newestRank } = this;
    const arrivals: Address[] = [];
    for (const { address, kind, rank } of residents.values()) {
      if (rank > newestRank && kind.name === ORDER_KIND) arrivals.push(address);
      this.newestRank = Math.max(this.newestRank, rank);
    }
    if (arrivals.length === 0) return;
    const stayed = this.sorted.filter((address) => (residents.get(address)?.rank ?? Infinity) <= newestRank);
    this.sorted = stayed.concat(arrivals).sort();
  }
}
