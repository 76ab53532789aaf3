import type { ReactNode } from 'react';
import { Dialog, dialog } from '../ui/dialog';
import { Facts } from '../ui/parts';

const KEYS = {
  Anywhere: { '1 … 6': 'Go to a page', N: 'New order', '?': 'These keys', Esc: 'Close, or go back' },
  Tables: {
    '↓ ↑': 'Move; also J and K',
    Enter: 'Open or edit the row',
    '/': 'Search',
    Space: 'Select the order',
    '*': 'Select all that are shown',
  },
  Orders: { P: 'Pause', R: 'Resume', A: 'Amend', T: 'Terminate' },
  Inspector: {
    '← →': 'One step back or on',
    '[ ]': 'To the last or next state change',
    Home: 'First step',
    End: 'Follow the order',
  },
};

function Help(): ReactNode {
  return (
    <Dialog title="Keys" className="help">
      <div className="fields">
        {Object.entries(KEYS).map(([title, keys]) => (
          <section key={title}>
            <h3>{title}</h3>
            <Facts facts={Object.entries(keys).map(([key, meaning]) => [meaning, <kbd>{key}</kbd>])} />
          </section>
        ))}
      </div>
      <p className="faint">
        Charts by TradingView Lightweight Charts™, © TradingView, Inc.,{' '}
        <a href="https://www.tradingview.com/" target="_blank" rel="noreferrer">
          tradingview.com
        </a>
      </p>
    </Dialog>
  );
}

export const openHelp = (): void => dialog.set(<Help />);
