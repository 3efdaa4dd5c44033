/**
 * Markers that a reader saw, as columns. A row is `count` lines of one stream with consecutive sequence numbers that
 * were written, stamped and fetched together, so a busy stream costs far less than a row for each line.
 * A row whose count is 0 is one damaged marker: its stream and tag are only what it claims, or negative.
 */
export interface Sightings {
  rows: number;
  stream: Int32Array;
  tag: Int16Array;
  sequence: Float64Array;
  count: Uint32Array;
  partition: Int32Array;
  broker: Int32Array;
  /** 1 in the first row of each record batch. */
  opensBatch: Uint8Array;
  createdUs: Float64Array;
  /** From a header, the producer and the broker, each on its own wall clock. Not above 0 where the record has none. */
  readMs: Float64Array;
  stampedMs: Float64Array;
  appendedMs: Float64Array;
  arrivedUs: Float64Array;
  /** At most how much sooner the lines could have arrived, had the reader never been late. */
  readerLagUs: Float64Array;
}

export function allocateSightings(capacity: number): Sightings {
  return {
    rows: 0,
    stream: new Int32Array(capacity),
    tag: new Int16Array(capacity),
    sequence: new Float64Array(capacity),
    count: new Uint32Array(capacity),
    partition: new Int32Array(capacity),
    broker: new Int32Array(capacity),
    opensBatch: new Uint8Array(capacity),
    createdUs: new Float64Array(capacity),
    readMs: new Float64Array(capacity),
    stampedMs: new Float64Array(capacity),
    appendedMs: new Float64Array(capacity),
    arrivedUs: new Float64Array(capacity),
    readerLagUs: new Float64Array(capacity),
  };
}

/** A copy of the rows in use, so that the columns can be filled again. */
export function copySightings({ rows, ...columns }: Sightings): Sightings {
  const copies = Object.entries(columns).map(([name, column]) => [name, column.slice(0, rows)]);
  return { rows, ...Object.fromEntries(copies) };
}

/** Some of the rows, with no copy. */
export function sliceSightings({ rows: _, ...columns }: Sightings, from: number, to: number): Sightings {
  const views = Object.entries(columns).map(([name, column]) => [name, column.subarray(from, to)]);
  return { rows: to - from, ...Object.fromEntries(views) };
}

export function buffersOf({ rows: _, ...columns }: Sightings): ArrayBuffer[] {
  return Object.values(columns).map(({ buffer }) => buffer as ArrayBuffer);
}
