// Requests to the server. Its HTML is the only markup that the page ever inserts.

async function checked(response) {
  if (response.ok) return response;
  const error = new Error(await response.text());
  error.stale = response.status === 409;
  throw error;
}

export const get = (path, query = {}) => fetch(`${path}?${new URLSearchParams(query)}`).then(checked);

export const post = (path, body) =>
  fetch(path, {
    method: "POST",
    headers: body instanceof Blob ? {} : { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body ?? {}),
  }).then(checked);

export const json = (response) => response.json();
export const text = (response) => response.text();
