// Tells the server, in order, what the page saw.
function note(text) {
  const request = new XMLHttpRequest();
  request.open("GET", `/note.js?saw=${encodeURIComponent(text)}`, false);
  request.send();
}
