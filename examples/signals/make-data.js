// Writes synthetic books and trades: node make-data.js FOLDER SEED MINUTES
// A hidden pressure tilts the book and the big trades, and the price follows it. So there is something to learn.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const [folder, seed, minutes] = process.argv.slice(2);
const START = Date.parse('2026-03-02T14:30:00Z');
const STEP_MS = 5_000;
const LEVELS = [1, 2, 3];

let state = Number(seed);
const random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
const bell = () => 2 * (random() + random() + random() - 1.5);
const lots = (count) => 100 * Math.max(1, Math.round(count));
const price = (cents) => (cents / 100).toFixed(2);

const levelNames = LEVELS.map((level) => `bidPrice${level},bidQty${level},askPrice${level},askQty${level}`);
const books = [`time,venue,symbol,${levelNames}`];
const trades = ['time,venue,symbol,price,quantity,side'];
const stocks = ['ABC', 'XYZ'].map((symbol) => ({ symbol, cents: 5_000, pressure: 0 }));

for (let time = START; time < START + minutes * 60_000; time += STEP_MS) {
  for (const stock of stocks) {
    stock.pressure = 0.98 * stock.pressure + 0.2 * bell();
    stock.cents += 0.15 * stock.pressure + bell();
    const bid = Math.floor(stock.cents);
    const head = (offsetMs) => `${new Date(time + offsetMs).toISOString()},sim,${stock.symbol}`;
    const size = (tilt) => lots(10 + 2 * tilt + 3 * bell());
    const levels = LEVELS.map((n) => [price(bid + 1 - n), size(stock.pressure), price(bid + n), size(-stock.pressure)]);
    books.push(`${head(200)},${levels}`);
    for (const offsetMs of [700, 3_100]) {
      const isBig = random() < 0.15;
      const buys = bell() < (isBig ? stock.pressure : 0);
      const quantity = lots(isBig ? 12 + 20 * random() : 5 * random());
      trades.push(`${head(offsetMs)},${price(buys ? bid + 1 : bid)},${quantity},${buys ? 'buy' : 'sell'}`);
    }
  }
}

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'books.csv.gz'), gzipSync(`${books.join('\n')}\n`));
writeFileSync(join(folder, 'trades.csv.gz'), gzipSync(`${trades.join('\n')}\n`));
