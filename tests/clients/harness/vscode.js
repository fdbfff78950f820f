// @ts-check
// Runs in the workbench page before VS Code does, and asks VS Code's own services what they loaded.
// VS Code's files are not patched, and no minified name is used.

/** @type {Map<string, Function>} */ const ids = new Map();
/** @type {any} */ let injector;
const set = Map.prototype.set;
Map.prototype.set = function (/** @type {any} */ key, /** @type {any} */ value) {
  if (typeof key === "string" && typeof value === "function" && Object.hasOwn(value, "toString")) {
    set.call(ids, key, value); // a service's identifier, as it is declared
  } else if (typeof key === "function" && String(key) === "instantiationService") {
    injector = value;
    Map.prototype.set = set;
  }
  return set.call(this, key, value);
};

/** @type {(name: string) => any} */
const service = (name) => injector.invokeFunction((/** @type {any} */ all) => all.get(ids.get(name)));
const NEVER = { isCancellationRequested: false, onCancellationRequested: () => ({ dispose() {} }) };
const MODEL = { vendor: "customendpoint" };
const EDIT_TOOLS = { replacer: ["find-replace", "multi-find-replace"], patcher: ["apply-patch"] }; // by model
const MEMORY = 8; // the configuration layer that is not saved

/** @param {() => unknown} done @param {string} what */
async function until(done, what) {
  for (const end = Date.now() + 280_000; !(await done()); await new Promise((go) => setTimeout(go, 50))) {
    if (Date.now() > end) throw new Error(`timed out waiting for ${what}`);
  }
}

// Components arrive one by one with no "done" signal, so wait until the plugin's files are left alone.
let reading = 0, lastRead = 0, root = "\0";
const started = until(() => injector, "the workbench").then(async () => {
  await service("lifecycleService").when(3);
  const files = service("fileService");
  for (const method of ["resolve", "readFile", "exists", "realpath"]) {
    const real = files[method].bind(files);
    files[method] = async (/** @type {any} */ uri, /** @type {unknown[]} */ ...rest) => {
      if (!uri.path.startsWith(root)) return real(uri, ...rest);
      reading++;
      return real(uri, ...rest).finally(() => { reading--; lastRead = Date.now(); });
    };
  }
});

/** @param {string} folder @param {boolean} launch */
async function observe(folder, launch) {
  await started;
  root = folder;
  await service("configurationService").updateValue("chat.pluginLocations", { [folder]: true }, MEMORY);
  const find = () => service("agentPluginService").plugins.get().find((/** @type {any} */ p) => p.uri.path === folder);
  await until(() => find() && !reading && Date.now() - lastRead > 400, folder);

  const prompts = service("IPromptsService");
  /** @type {(uri: any) => string} */
  const file = (uri) => uri.path.slice(folder.length + 1);
  /** @type {string[]} */ const errors = [];
  /** @type {(type: string) => Promise<any[]>} */
  const loaded = async (type) => (await prompts.getDiscoveryInfo(type, NEVER)).files.filter((/** @type {any} */ f) => {
    if (f.promptPath.storage !== "plugin" || f.promptPath.type !== type) return false;
    if (f.status !== "loaded") errors.push(`${file(f.promptPath.uri)}: ${f.skipReason}`);
    return f.status === "loaded";
  }).map((/** @type {any} */ f) => ({ ...f, name: f.promptPath.name, file: file(f.promptPath.uri),
    description: f.promptPath.description }));

  const findServers = () => service("IMcpService").servers.get()
    .filter((/** @type {any} */ s) => s.collection.id.endsWith(find().uri.toString()));
  // A server that is parsed but never registered has a URL or command that VS Code cannot use.
  const missing = () => find().mcpServerDefinitions.get().map((/** @type {any} */ d) => d.name)
    .filter((/** @type {string} */ name) => !findServers().some((/** @type {any} */ s) => s.definition.label === name));
  const patience = Date.now() + 5000;
  await until(() => missing().length === 0 || Date.now() > patience, "the servers");
  errors.push(...missing().map((/** @type {string} */ name) => `server ${name}: not registered`));
  const servers = [];
  for (const server of findServers()) {
    const name = server.definition.label, spec = server.readDefinitions().get().server.launch;
    if (launch && spec.command) {
      await service("extensionService").whenInstalledExtensionsRegistered();
      // As on the first chat message: a variable that VS Code cannot resolve keeps the server from starting.
      const state = await server.start({ promptType: "never", errorOnUserInteraction: true })
        .catch((/** @type {Error} */ error) => error);
      if (state.state !== 2) errors.push(`server ${name}: ${state.message ?? state.reason ?? "stopped"}`);
      await server.stop();
    }
    servers.push({ name, ...spec, uri: spec.uri?.toString(true) });
  }
  const hooks = Object.entries((await prompts.getHooks(NEVER))?.hooks ?? {}).flatMap(([name, list]) =>
    list.map((/** @type {any} */ hook) => ({ ...hook, name, cwd: hook.cwd?.path, sourceUri: undefined })));
  return {
    skills: (await loaded("skill")).map(({ name, file, description }) => ({ name, file, description })),
    commands: (await loaded("prompt")).map(({ name, file }) => ({ name: name.replace(/^[^:]*:/, ""), file })),
    agents: (await loaded("agent")).map(({ name, file, agent }) => ({ name, file, model: agent.model, tools: agent.tools })),
    rules: (await loaded("instructions")).map(({ file, pattern }) => ({
      name: file.replace(/^.*\/|(\.instructions\.md|\.mdc|\.md)$/g, ""), file, applyTo: pattern ?? null,
    })),
    servers, hooks, errors,
  };
}

/** What a user does to chat with a model of their own, signed out. @param {string} url */
async function useModel(url) {
  await started;
  await service("extensionService").whenInstalledExtensionsRegistered();
  await service("configurationService").updateValue("chat.defaultToCopilotHarness", false, MEMORY);
  await service("configurationService").updateValue("chat.mcp.autostart", "newAndOutdated", MEMORY);
  const extensions = service("extensionsWorkbenchService"), ENABLED = 12;
  const chat = (await extensions.queryLocal()).find((/** @type {any} */ e) => /copilot-chat$/i.test(e.identifier.id));
  await extensions.setEnablement(chat, ENABLED);
  await service("ILanguageModelsConfigurationService").addLanguageModelsProviderGroup({
    name: "mock", vendor: MODEL.vendor,
    models: Object.entries(EDIT_TOOLS).map(([id, editTools]) =>
      ({ id, name: id, url, editTools, toolCalling: true, maxInputTokens: 200_000, maxOutputTokens: 4000 })),
  });
  await until(async () => (await service("ILanguageModelsService").selectLanguageModels(MODEL)).length, "the model");
}

/**
 * Send one message in a new chat. If VS Code still asks about a call, the answer is no.
 * @param {string} query @param {boolean} approved whether the user allowed every tool beforehand
 * @param {boolean} patching whether the model edits with apply_patch
 */
async function turn(query, approved, patching) {
  const run = (/** @type {string} */ id, /** @type {unknown} */ options = undefined) =>
    service("commandService").executeCommand(`workbench.action.chat.${id}`, options);
  const widget = () => service("chatWidgetService").lastFocusedWidget;
  await run("open");
  await run("newLocalChat");
  await until(() => widget().input.currentChatModesObs.get().findModeByName("agent"), "the agent");
  widget().input.setPermissionLevel(approved ? "autoApprove" : "default");
  await run("open", { query, mode: "agent", modelSelector: { ...MODEL, id: patching ? "patcher" : "replacer" } });
  await until(() => widget().viewModel?.model.getRequests().length, "the request");
  const chat = widget().viewModel.model;
  // Drawing the chat would take most of the time.
  await service("commandService").executeCommand("workbench.action.closeAuxiliaryBar");
  const response = () => chat.getRequests().at(-1).response;
  await until(async () => {
    if (response()?.isPendingConfirmation.get()) await run("skipTool");
    return response()?.isComplete;
  }, "the turn");
  return response().result?.errorDetails?.message ?? response().response.toString();
}

Object.assign(globalThis, { observer: { observe, useModel, turn } });
