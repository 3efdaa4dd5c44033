import { FILTERED_TAG } from "../marker/marker.js";

const STREAMS = 0x10000;

/**
 * The markers in the record being scanned. Some envelopes hold a line twice, and that is one delivery.
 * A stream's lines nearly always ascend within a record, which proves a marker new without a search.
 */
export class RecordMarkers {
  private count = 0;
  private readonly lanes: number[] = [];
  private readonly sequences: number[] = [];
  /** Valid for a lane only while its `recordOfLane` is the current record. */
  private readonly highest = new Float64Array(3 * STREAMS);
  private readonly recordOfLane = new Float64Array(3 * STREAMS);
  private record = 1;
  /** Built only for a record that needs searching; holds its first `indexed` markers. */
  private readonly index = new Set<string>();
  private indexed = 0;

  clear(): void {
    this.count = 0;
    this.record++;
    if (this.indexed > 0) this.index.clear();
    this.indexed = 0;
  }

  /** False when the record has already shown this marker. */
  add(stream: number, tag: number, sequence: number): boolean {
    // Probe lines and lines to be filtered out are each numbered apart from the measured ones.
    const lane = stream + (tag < FILTERED_TAG ? 0 : (1 + tag - FILTERED_TAG) * STREAMS);
    if (this.recordOfLane[lane] !== this.record || sequence > this.highest[lane]!) {
      this.recordOfLane[lane] = this.record;
      this.highest[lane] = sequence;
    } else if (sequence === this.highest[lane] || this.search(lane, sequence)) {
      return false;
    }
    this.lanes[this.count] = lane;
    this.sequences[this.count++] = sequence;
    return true;
  }

  private search(lane: number, sequence: number): boolean {
    for (; this.indexed < this.count; this.indexed++) {
      this.index.add(`${this.lanes[this.indexed]}:${this.sequences[this.indexed]}`);
    }
    return this.index.has(`${lane}:${sequence}`);
  }
}
