// Loaded first, this makes Node say what Electron says when it runs as Node. Libraries look, and some then differ.
Object.assign(process.versions, { electron: '45.0.0' });
