// Runs before a solution, and shows it standard input as the original judge did, on any system.
const fs = require("fs");

const isStdin = (path) => typeof path === "string" && /^(\.?\/)?dev\/stdin$/.test(path);
const { createReadStream, openSync } = fs;
for (const name of ["readFileSync", "readFile"]) {
  const read = fs[name];
  fs[name] = (path, ...rest) => read(isStdin(path) ? 0 : path, ...rest);
}
fs.openSync = (path, ...rest) => (isStdin(path) ? 0 : openSync(path, ...rest));
fs.createReadStream = (path, options) => {
  if (!isStdin(path)) return createReadStream(path, options);
  const given = typeof options === "string" ? { encoding: options } : options;
  return createReadStream(null, { ...given, fd: 0 });
};

// Many solutions read standard input on Linux only, and a file of their own elsewhere.
Object.defineProperty(process, "platform", { value: "linux" });
