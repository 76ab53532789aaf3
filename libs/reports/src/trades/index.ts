export { pageHtml } from '../page/shell';
export { tradePage } from './trade-page';
export { tradeReport, type TradeReport } from './trade-report';
export { tradeXml } from './trade-xml';
