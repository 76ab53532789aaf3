export * from './commands';
export { createGuard, type Guard } from './kill/guard';
export { createKillSwitchKind } from './kill/kill-switch';
export { GUARD_KIND, guardAddress, KILL_SWITCH_ADDRESS, KILL_SWITCH_KIND, type KillSwitchView } from './kill/messages';
export { createPortfolioKind, type PortfolioContext } from './portfolio/portfolio-kind';
export type { PortfolioView, PositionView } from './portfolio/view';
