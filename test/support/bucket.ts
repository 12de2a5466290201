import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream/promises";
import { paginateListObjectsV2, S3 } from "@aws-sdk/client-s3";
import { cephKeys } from "./ceph.ts";

const safeEnv = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  AWS_PROFILE: "",
  AWS_SESSION_TOKEN: "",
};
Object.assign(process.env, safeEnv);

/** A request as the proxy sees it. */
export interface Call {
  method: string;
  key: string;
  query: URLSearchParams;
  /** Where its range begins. */
  from: number;
  /** Its If-Match or If-None-Match. */
  condition: string | undefined;
  /** Of the answer's body, so far. */
  bytes: number;
}

/** A status, alone or with a code, answers in the store's place. `drop` hangs up, `lose` does so once the store has acted, `cut` mid-answer. */
type Fault = number | [number, string] | "drop" | "lose" | "cut" | undefined;

export const isPart = ({ method, query }: Call) => method === "PUT" && query.has("partNumber");
export const isComplete = ({ method, query }: Call) => method === "POST" && query.has("uploadId");

const errorCodes = {
  403: "AccessDenied",
  409: "ConditionalRequestConflict",
  412: "PreconditionFailed",
  429: "TooManyRequests",
  501: "NotImplemented",
  503: "SlowDown",
};

/** A new bucket. ffleet reaches it through a proxy that records requests and injects faults; the test, directly. */
export class Bucket {
  readonly name = `b${randomUUID()}`;
  readonly calls: Call[] = [];
  fault: (call: Call) => Fault | Promise<Fault> = () => undefined;
  env: Record<string, string>;
  readonly #endpoint: string;
  readonly #s3: S3;
  readonly #proxy = createServer((incoming, answer) => {
    this.#pass(incoming, answer).catch(() => answer.destroy());
  });

  constructor(endpoint: string) {
    this.#endpoint = endpoint;
    const plain = { requestChecksumCalculation: "WHEN_REQUIRED", forcePathStyle: true } as const;
    this.#s3 = new S3({ endpoint, region: "us-east-1", credentials: { ...cephKeys }, ...plain });
  }

  /** Passes a request on to the store as it came, as the store's own TLS front would. */
  readonly forward = (incoming, answer) => {
    const { method, headers } = incoming;
    request(this.#endpoint + incoming.url, { method, headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    ).end();
  };

  /** A URL that is good for GET only, at such a front. */
  async presign(site: string, key: string, { signingDate = new Date(), expiresIn = 600 } = {}) {
    const { protocol, hostname, host, port } = new URL(site);
    const headers = { host, "X-Amz-Content-Sha256": "UNSIGNED-PAYLOAD" };
    const unsigned = {
      method: "GET",
      protocol,
      hostname,
      port: Number(port),
      path: `/${this.name}/${key}`,
      headers,
    };
    const { path, query } = await (await this.#s3.config.signer()).presign(unsigned, {
      signingDate,
      expiresIn,
    });
    return `${site}${path}?${new URLSearchParams(query).toString()}`;
  }

  async open() {
    await this.#s3.createBucket({ Bucket: this.name });
    await once(this.#proxy.listen(0, "127.0.0.1"), "listening");
    this.env = {
      ...safeEnv,
      FFLEET_S3_ENDPOINT: `http://127.0.0.1:${this.#proxy.address().port}`,
      AWS_REGION: "us-east-1",
      AWS_ACCESS_KEY_ID: cephKeys.accessKeyId,
      AWS_SECRET_ACCESS_KEY: cephKeys.secretAccessKey,
    };
    return this;
  }

  close() {
    this.#proxy.close().closeAllConnections();
    this.#s3.destroy();
  }

  url(key = "") {
    return `s3://${this.name}/${key}`;
  }

  async put(Key: string, Body, more = {}) {
    await this.#s3.putObject({ Bucket: this.name, Key, Body, ...more });
    return this.url(Key);
  }

  async delete(Key: string) {
    await this.#s3.deleteObject({ Bucket: this.name, Key });
  }

  head(Key: string) {
    return this.#s3.headObject({ Bucket: this.name, Key }).catch(() => undefined);
  }

  async get(Key: string) {
    const object = await this.#s3.getObject({ Bucket: this.name, Key }).catch(() => undefined);
    return object && Buffer.from(await object.Body.transformToByteArray());
  }

  async keys(Prefix = "") {
    const keys: string[] = [];
    for await (const page of paginateListObjectsV2({ client: this.#s3 }, { Bucket: this.name, Prefix }))
      keys.push(...(page.Contents ?? []).map(({ Key }) => Key));
    return keys;
  }

  async keepVersions() {
    await this.#s3.putBucketVersioning({ Bucket: this.name, VersioningConfiguration: { Status: "Enabled" } });
  }

  /** The keys of the versions that are billed but not shown, and of the markers that hide them. */
  async history() {
    const { Versions = [], DeleteMarkers = [] } = await this.#s3.listObjectVersions({ Bucket: this.name });
    return [...Versions.filter(({ IsLatest }) => !IsLatest), ...DeleteMarkers].map(({ Key }) => Key);
  }

  /** Open multipart uploads, and whatever is in a staging folder. */
  async litter() {
    const { Uploads = [] } = await this.#s3.listMultipartUploads({ Bucket: this.name });
    const staged = (await this.keys()).filter((key) => key.includes(".ffleet/staging/"));
    return [...Uploads.map(({ Key }) => `upload to ${Key}`), ...staged];
  }

  /** This Ceph ignores conditions on the completion of an upload, so they are judged here, as AWS documents them. */
  async #judge({ key }: Call, headers) {
    const tag = (await this.head(key))?.ETag;
    const wanted = headers["if-match"]?.replace(/^(?!").*/, '"$&"');
    const isBroken = wanted ? wanted !== tag : headers["if-none-match"] && tag;
    return isBroken ? 412 : undefined;
  }

  async #pass(incoming, answer) {
    const { method, headers, url } = incoming;
    const key = decodeURIComponent(url.split("?")[0].split("/").slice(2).join("/"));
    const from = Number(/\d+/.exec(headers.range ?? "0")[0]);
    const condition = headers["if-match"] ?? headers["if-none-match"];
    const call = {
      method,
      key,
      query: new URL(url, this.#endpoint).searchParams,
      from,
      condition,
      bytes: 0,
    };
    this.calls.push(call);
    let fault = await this.fault(call);
    fault ??= isComplete(call) ? await this.#judge(call, headers) : undefined;
    if (fault === "drop") return answer.destroy();
    if (fault && typeof fault !== "string") {
      const [status, code = errorCodes[status] ?? "InternalError"] = [fault].flat();
      await once(incoming.resume(), "end");
      return answer.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);
    }

    const outgoing = request(this.#endpoint, { method, path: url, headers, agent: false });
    const [[reply]] = await Promise.all([once(outgoing, "response"), pipeline(incoming, outgoing)]);
    if (fault === "lose") return once(reply.resume(), "end").then(() => answer.destroy());
    answer.writeHead(reply.statusCode, reply.headers);
    reply.on("data", (block) => (call.bytes += block.length));
    if (fault !== "cut") return pipeline(reply, answer);
    const [block] = await once(reply, "data");
    reply.destroy();
    answer.write(block.subarray(0, block.length / 2), () => answer.destroy());
  }
}
