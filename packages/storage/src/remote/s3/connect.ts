import { S3 } from "@aws-sdk/client-s3";
import type { Settings } from "@ffleet/settings";

export function connect(settings: Settings, maxAttempts: number): S3 {
  // The warning is about later releases of the client, and this one is part of the bundle.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const endpoint = settings.FFLEET_S3_ENDPOINT ?? settings.AWS_ENDPOINT_URL_S3 ?? settings.AWS_ENDPOINT_URL;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = settings;
  return new S3({
    endpoint,
    forcePathStyle: settings.FFLEET_S3_PATH_STYLE ?? endpoint !== undefined,
    region: settings.AWS_REGION ?? settings.AWS_DEFAULT_REGION ?? "us-east-1",
    // AWS names a bucket's true region, and the client signs for that. It follows no other redirect.
    followRegionRedirects: true,
    // The client does not see `.env`. Without keys it looks for a profile or the machine's role.
    credentials:
      accessKeyId && secretAccessKey
        ? { accessKeyId, secretAccessKey, sessionToken: settings.AWS_SESSION_TOKEN }
        : undefined,
    profile: settings.AWS_PROFILE,
    maxAttempts,
    // Some compatible stores refuse the newer checksums, or store their framing as data. All know Content-MD5.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    // It costs a round trip and a new connection for each part.
    expectContinueHeader: false,
    requestHandler: {
      connectionTimeout: 5000,
      socketTimeout: 30_000,
      // Each running ffmpeg holds one, so a cap would leave some waiting for another to end.
      httpAgent: { maxSockets: Infinity },
      httpsAgent: { maxSockets: Infinity },
    },
  });
}
