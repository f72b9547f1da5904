// The two ways to give the page files: the picker, and dropping them anywhere.

/** Calls `onFiles` with `{ file, isFolder }` for each. */
export function watchForFiles(picker, onFiles) {
  picker.addEventListener('change', () => {
    const chosen = [...picker.files].map((file) => ({ file }));
    picker.value = ''; // Or else picking the same file again would not count as a change.
    onFiles(chosen);
  });

  for (const type of ['dragover', 'dragleave', 'drop']) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type !== 'drop') return;
      const dropped = [...event.dataTransfer.items]
        .map((item) => ({ file: item.getAsFile(), isFolder: item.webkitGetAsEntry()?.isDirectory }))
        .filter(({ file }) => file);
      picker.focus();
      onFiles(dropped);
    });
  }
}
