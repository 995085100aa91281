// Encrypts what has to pass through a file and may hold secrets. The key is never on disk.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

const CIPHER = "aes-256-ctr";
const NONCE_BYTES = 16;

export const newKey = (): string => randomBytes(32).toString("hex");

export function sealed(value: object, key: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, "hex"), nonce);
  return Buffer.concat([nonce, cipher.update(JSON.stringify(value))]);
}

export function unsealed<Value>(bytes: Buffer, key: string): Value {
  const cipher = createDecipheriv(CIPHER, Buffer.from(key, "hex"), bytes.subarray(0, NONCE_BYTES));
  return JSON.parse(cipher.update(bytes.subarray(NONCE_BYTES)).toString()) as Value;
}
