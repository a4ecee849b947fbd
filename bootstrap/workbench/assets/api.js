/** Post to one of the server's actions. A failure throws an Error whose message is for the user. */
export async function post(action, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(action, request).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("The command has stopped. Run it again, and open the new address.");
  }
  if (response.ok) return response.json();
  const json = response.headers.get("Content-Type") === "application/json";
  throw new Error(json ? (await response.json()).error : `The server failed (${response.status}). See its terminal.`);
}
