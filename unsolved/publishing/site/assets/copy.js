// A browser offers its clipboard only to a page that is local or encrypted.
for (const button of navigator.clipboard ? document.querySelectorAll(".copy button") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  });
}
