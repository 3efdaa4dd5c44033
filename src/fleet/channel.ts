import { Failure } from "../failure/failure.js";
import { FRAME_CHARACTERS } from "./wire.js";

/** Items numbered on from `first`, and how many of the other side's have come. */
export interface Post<Item> {
  first: number;
  items: Item[];
  received: number;
}

/** Leaves room for the rest of the frame. */
const POST_CHARACTERS = FRAME_CHARACTERS - 1024;

/** Delivers each item once and in order, over any number of connections in turn. It knows no socket and no clock. */
export class Channel<In, Out> {
  /** What the other side has not confirmed, of which the first `sent` have gone out on this connection. */
  private readonly outbox: { item: Out; size: number }[] = [];
  private sent = 0;
  private confirmed = 0;
  private received = 0;

  queue(item: Out): void {
    const size = JSON.stringify(item).length + 1;
    if (size > POST_CHARACTERS) throw new Failure("broken", "A message to the other host is over the limit of 1 MiB.");
    this.outbox.push({ item, size });
  }

  /** Whatever went out on the last connection may not have come. */
  reconnected(): void {
    this.sent = 0;
  }

  /** All that is yet to be sent. There is always one post, to carry the count of what has come. */
  posts(): Post<Out>[] {
    const posts: Post<Out>[] = [];
    do {
      const post: Post<Out> = { first: this.confirmed + this.sent, items: [], received: this.received };
      let room = POST_CHARACTERS;
      for (let next = this.outbox[this.sent]; next && next.size <= room; next = this.outbox[++this.sent]) {
        post.items.push(next.item);
        room -= next.size;
      }
      posts.push(post);
    } while (this.sent < this.outbox.length);
    return posts;
  }

  /** The items that are new. */
  take({ first, items, received }: Post<In>): In[] {
    const done = this.outbox.splice(0, received - this.confirmed).length;
    this.confirmed += done;
    this.sent = Math.max(0, this.sent - done);
    const fresh = first > this.received ? [] : items.slice(this.received - first);
    this.received += fresh.length;
    return fresh;
  }
}
