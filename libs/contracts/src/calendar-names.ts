import { caselessEnum } from './fields';

export const calendarNameSchema = caselessEnum(['24x7', 'us-equity', 'cn-a-share']);
export type CalendarName = '24x7' | 'us-equity' | 'cn-a-share';
