import { Signal } from '../data/signal';

type Theme = 'light' | 'dark';

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function applyTheme(): Theme {
  const chosen = (localStorage.getItem('theme') ?? (prefersDark.matches ? 'dark' : 'light')) as Theme;
  document.documentElement.dataset['theme'] = chosen;
  return chosen;
}

/** The system's, until the user chooses. */
export const theme = new Signal(applyTheme());
prefersDark.addEventListener('change', () => theme.set(applyTheme()));

export function toggleTheme(): void {
  localStorage.setItem('theme', theme.value === 'dark' ? 'light' : 'dark');
  theme.set(applyTheme());
}

export function colourOf(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
