// A customer's orders. The shop has no back end: any address signs in, with the password "open-sesame".
const ordersOnPage = 3;
const byId = (id) => document.getElementById(id);
let orders = [];
let first = 0;
let returning;

function warn(message) {
  Object.assign(document.querySelector("[role=alert]"), { textContent: message, hidden: !message });
}

function row(order) {
  const line = document.createElement("tr");
  for (const text of [order.number, order.item, `$${order.total.toFixed(2)}`, order.state]) line.insertCell().append(text);
  const button = Object.assign(document.createElement("button"), { textContent: "Return", disabled: order.state !== "Delivered" });
  button.addEventListener("click", () => {
    returning = order;
    document.querySelector("dialog").showModal();
  });
  line.insertCell().append(button);
  return line;
}

function showOrdersFrom(index) {
  first = index;
  document.querySelector("tbody").replaceChildren(...orders.slice(first, first + ordersOnPage).map(row));
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + ordersOnPage >= orders.length;
  byId("orders").hidden = false;
}

async function showAccount() {
  const isSignedIn = localStorage.getItem("customer") !== null;
  byId("sign-in").hidden = isSignedIn;
  byId("sign-out").hidden = !isSignedIn;
  byId("orders").hidden = true;
  warn("");
  if (!isSignedIn) return;
  const reply = await fetch("orders.json");
  if (!reply.ok) return warn("Your orders cannot be shown just now.");
  orders = await reply.json();
  showOrdersFrom(0);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("password").value !== "open-sesame") return warn("Wrong email or password.");
  localStorage.setItem("customer", byId("email").value);
  showAccount();
});
byId("sign-out").addEventListener("click", () => {
  localStorage.removeItem("customer");
  showAccount();
});
byId("previous").addEventListener("click", () => showOrdersFrom(first - ordersOnPage));
byId("next").addEventListener("click", () => showOrdersFrom(first + ordersOnPage));
byId("return").addEventListener("submit", () => {
  returning.state = "Returning";
  document.querySelector("[role=status]").textContent = `Return requested for ${returning.item}: ${byId("reason").value}`;
  showOrdersFrom(first);
});
showAccount();
