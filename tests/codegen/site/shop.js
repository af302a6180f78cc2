/* exported applyDrift */
/* global finish */
// The order lives in sessionStorage, so every new tab starts signed out.
const order = {
  read() { return JSON.parse(sessionStorage.getItem('order') || '{}'); },
  update(fields) { sessionStorage.setItem('order', JSON.stringify({ ...order.read(), ...fields })); },
};
const byId = (id) => document.getElementById(id);

// index.html?drift=NAME makes the checkout page differ from the one that was recorded.
function applyDrift(name) {
  const place = byId('place');
  if (name === 'sibling') {
    const draft = document.createElement('button');
    draft.type = 'button';
    draft.textContent = 'Save as draft';
    draft.onclick = () => finish('draft');
    place.before(draft);
  }
  if (name === 'rename') place.textContent = 'Place the order';
  if (name === 'all') place.textContent = 'Buy now';
  if (name === 'wrap' || name === 'all') {
    const box = document.createElement('div');
    place.before(box);
    box.append(place);
  }
  if (name === 'all') place.id = 'buy';
  if (name === 'removed') place.remove();
  if (name === 'late') {
    place.disabled = true;
    byId('address').addEventListener('saved', () => setTimeout(() => { place.disabled = false; }, 3000));
  }
  if (name === 'field') {
    const row = document.createElement('label');
    row.innerHTML = 'Coupon <input name="coupon">';
    byId('note').parentElement.before(row);
  }
}
