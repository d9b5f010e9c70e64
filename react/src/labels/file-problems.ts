/** A file's chip says these when the model did not get all of it. */
export const fileProblemLabels = {
  attachmentLeftOut: "Not read: {reason}",
  attachmentUnsupported: "this kind of file is not supported.",
  attachmentNotForModel: "this kind of file cannot be sent to this model.",
  attachmentRefused: "the model’s provider refused it.",
  attachmentNoRoom: "the model has no room for it.",
  attachmentNoConverter: "the server is not set up for this kind of file.",
  attachmentTooLargeToRead: "it is too large.",
  attachmentTimedOut: "it took too long to open.",
  attachmentDamaged: "it is damaged.",
  attachmentPassword: "it is protected by a password.",
  attachmentEmpty: "it is empty, or has no text.",
  attachmentScanned: "it is a scan, and this model reads only a PDF’s text.",
  attachmentLinked: "it is a link. Attach the file itself.",

  attachmentCut: "Only its start was read: it is too long.",
  attachmentPictures: "The pictures in it were not read.",
  attachmentSymbols: "Some of its symbols were not read.",
  attachmentFormulas: "Some formulas have no saved result. Save it in Excel to add them.",
  attachmentPlainText: "Only its plain text was read. Save it as .docx, .xlsx or .pptx for more.",
  attachmentPdfText: "Only its text was read, without pictures or layout.",
  attachmentEncoding: "Read as {encoding}. If letters come out wrong, save it as UTF-8.",
};
