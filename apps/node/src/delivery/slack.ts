import type { Alert } from '@tranche/engine';

/** Slack takes one message a second for each channel, so alerts that pile up meanwhile share one. */
export const SLACK_PAUSE_MS = 1_000;
export const SLACK_BATCH = 20;
/** Even with every character escaped, a batch stays below the 40,000 at which Slack cuts a message off. */
const MAX_MESSAGE_LENGTH = 340;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Plain text, a line for each alert. Mentions and links need `<`, and the switches turn all other markup off. */
export function slackMessage(alerts: readonly Alert[]): object {
  const lines = alerts.map(({ time, message, orderId, id }) => {
    const text = [...`${orderId === undefined ? '' : `Order ${orderId}: `}${message}`.replace(/\s+/g, ' ')];
    return `${time} ${text.slice(0, MAX_MESSAGE_LENGTH).join('')}${text.length > MAX_MESSAGE_LENGTH ? '…' : ''} (${id})`;
  });
  const text = lines.join('\n').replace(/[&<>]/g, (character) => ESCAPES[character]!);
  return { text, mrkdwn: false, parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false };
}
