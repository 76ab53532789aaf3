import { useEffect, useState, type ReactNode } from 'react';
import { logIn } from '../data/api';
import { Field } from '../ui/field';
import { Button } from '../ui/parts';

export function Login(): ReactNode {
  const [token, setToken] = useState('');
  const [error, setError] = useState<string>();
  useEffect(() => document.querySelector('input')!.focus(), []);
  return (
    <form
      className="login panel"
      onSubmit={(event) => {
        event.preventDefault();
        void logIn(token).then((isKnown) => setError(isKnown ? undefined : 'The node does not accept this token.'));
      }}
    >
      <h1 className="brand">Tranche</h1>
      <Field label="Login token" type="password" value={token} onChange={setToken} error={error} />
      <Button type="submit" className="primary">
        Log in
      </Button>
    </form>
  );
}
