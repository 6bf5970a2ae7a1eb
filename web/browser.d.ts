// What the page uses that TypeScript's DOM library lacks.

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

interface FocusOptions {
  focusVisible?: boolean;
}
