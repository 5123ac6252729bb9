// Follows wasm_exec.js. It gives the page's program the test's `setting`, and
// posts what the program prints and how it ends.

let posted = Promise.resolve(), output = "";
const post = (path, body) => { posted = posted.then(() => fetch(path, {method: "POST", body})); };
const finish = code => post("/done", JSON.stringify({
  code, output, text: document.body.innerText, bars: document.querySelectorAll(".bar").length,
}));
const crash = reason => { console.log(`${reason?.stack ?? reason}`); finish(-1); };

console.log = console.warn = line => { output += line + "\n"; post("/log", line); };
addEventListener("error", event => crash(event.error));
addEventListener("unhandledrejection", event => crash(event.reason));
history.replaceState(null, "", "/" + setting.Query);
if (setting.NoWebGPU) delete Navigator.prototype.gpu;

globalThis.Go = class extends Go {
  constructor() {
    super();
    this.argv.push(...setting.Args ?? []);
    Object.assign(this.env, setting.Env);
    this.exit = finish;
  }
  run(instance) { return super.run(instance).catch(crash); }
};
