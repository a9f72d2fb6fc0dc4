// Where a session of OpenCode 1 comes from.
import type { PluginInput } from "@opencode-ai/plugin";
import type { Caller } from "./protocol.ts";

export type Origin = Pick<Caller, "parent" | "forked_from">;

/** The published types lack a session's metadata. */
interface Info {
  parentID?: string;
  metadata?: { meridian?: string[] };
}

/** A fork has no link to its origin, but does get a copy of its metadata. So each session writes its id there. */
export async function originOf(client: PluginInput["client"], id: string): Promise<Origin> {
  const info: Info | undefined = (await client.session.get({ path: { id } }).catch(() => undefined))?.data;
  if (!info || info.parentID) return { parent: info?.parentID };
  const ids = Array.isArray(info.metadata?.meridian) ? info.metadata.meridian : [];
  const origins = ids.filter((other) => other !== id);
  if (ids[0] !== id) {
    const body: object = { metadata: { ...info.metadata, meridian: [id, ...origins] } };
    await client.session.update({ path: { id }, body }).catch(() => {});
  }
  return origins.length > 0 ? { forked_from: origins } : {};
}
