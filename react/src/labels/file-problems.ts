/** A file's chip says these when the model did not get all of it. */
export const fileProblemLabels = {
  attachmentLeftOut: "Not read: {reason}",
  attachmentCut: "Only its start was read: it is too long.",
  attachmentUnsupported: "this kind of file is not supported.",
  attachmentNotForModel: "this kind of file cannot be sent to this model.",
  attachmentRefused: "the model’s provider refused it.",
  attachmentNoConverter: "the server is not set up for this kind of file.",
  attachmentTooLargeToRead: "it is too large.",
  attachmentTimedOut: "it took too long to open.",
  attachmentDamaged: "it is damaged.",
  attachmentPassword: "it is protected by a password.",
  attachmentEmpty: "it is empty, or has no text.",
  attachmentLinked: "it is a link. Attach the file itself.",
};
