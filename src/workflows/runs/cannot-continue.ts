/** Trying again will not help. The message is shown to the requester. */
export class CannotContinue extends Error {
  override readonly name = "CannotContinue";
}
