/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />
/// <reference types="vite/client" />
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/table.css';
import './styles/order.css';

createRoot(document.getElementById('root')!).render(<App />);
