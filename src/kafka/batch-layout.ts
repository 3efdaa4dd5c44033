/** Where each field of a version 2 record batch lies. */
export const BATCH = {
  baseOffset: 0,
  length: 8,
  /** `length` counts from here. */
  leaderEpoch: 12,
  magic: 16,
  checksum: 17,
  /** The checksum covers everything from here on. */
  attributes: 21,
  lastOffsetDelta: 23,
  baseTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  count: 57,
  records: 61,
} as const;

export const ATTRIBUTES = { codec: 0x07, logAppendTime: 0x08, transactional: 0x10, control: 0x20 } as const;
