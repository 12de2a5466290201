import type { Readable } from "node:stream";

/** One state of a file. */
export interface FileVersion {
  bytes: number;
  /** An HTTP entity tag. */
  tag: string;
  /** The bytes from `from` up to `to`. */
  read(from: number, to: number): Promise<Readable>;
}

/** A name in a root, whose bytes the server moves as they are. */
export interface StoredFile {
  find(): Promise<FileVersion | "folder" | undefined>;
  remove(): Promise<void>;
  /** Returns the store's own name for the upload, if it gives one. */
  beginUpload(upload: UploadName): Promise<string | undefined>;
  upload(upload: UploadName): StagedUpload;
}

export interface UploadName {
  id: string;
  bytes: number;
  /** As `beginUpload` returned it. */
  handle?: string;
}

/** The bytes of an upload, kept out of sight where every server finds them. */
export interface StagedUpload {
  /** How many have come. Undefined if they are gone. */
  received(): Promise<number | undefined>;
  /** Keeps what has come even if `chunks` breaks off. */
  append(chunks: AsyncIterable<Buffer>, offset: number): Promise<void>;
  /** In one step, which can be repeated. Returns false if the name is taken. */
  publish(overwrite: boolean): Promise<boolean>;
  /** Removes all that is not published. */
  remove(): Promise<void>;
}
