/** Another attempt will not help. The message is shown to the requester. */
export class CannotContinue extends Error {
  override readonly name = "CannotContinue";
  /** Whether `/forge retry` can go on from the run's log. Otherwise it begins anew. */
  readonly resumable: boolean;

  constructor(message: string, { resumable = false } = {}) {
    super(message);
    this.resumable = resumable;
  }
}
