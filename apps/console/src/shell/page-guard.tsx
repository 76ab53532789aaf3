import { Component, type ReactNode } from 'react';
import { Empty } from '../ui/parts';

/** A page that cannot be drawn must not take the others, and the kill switch, with it. */
export class PageGuard extends Component<{ readonly children: ReactNode }, { readonly error?: Error }> {
  override state: { readonly error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <div className="panel">
        <Empty title="This page could not be drawn">{error.message}</Empty>
      </div>
    );
  }
}
