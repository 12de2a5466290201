/** Why a command is left to the local ffmpeg. */
export class NotAJob extends Error {}

/** A command that converts nothing, such as `-codecs`. Even a strict shim lets the local ffmpeg answer it. */
export class NoWork extends NotAJob {}
