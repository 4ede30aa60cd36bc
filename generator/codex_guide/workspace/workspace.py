"""A workspace: a machine, and the flags that Codex is started with. Every answer starts here."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from codex_guide.model.config.flags import Flags, parse_flags
from codex_guide.model.fields import NOTHING
from codex_guide.model.host.machine import Machine
from codex_guide.model.host.paths import ancestors
from codex_guide.model.policy.policy import Policy, load_policy
from codex_guide.model.scenario import Setup
from codex_guide.model.verdict import Location, NoVerdictError, Verdict
from codex_guide.workspace import unseen
from codex_guide.workspace.disks import assuming, with_texts


class Workspace(NamedTuple):
    machine: Machine
    args: tuple[str, ...] = ()
    client: str = "interactive"
    # Only the project's own files count, and they must serve in every checkout.
    is_shared: bool = False
    # What the reader calls a file or a folder, by its place on the machine.
    names: Mapping[str, str] = NOTHING

    def start(self) -> "Startup":
        """Start Codex, in the model, and keep the result whether or not it starts."""
        flags = Flags(self.client, {})
        try:
            flags = parse_flags(self.args, self.client)
        except NoVerdictError as error:
            return Startup(self, self.machine, flags, None, error.verdict)
        if self.machine.is_seen:
            return self._load(self.machine, flags)
        startup = self._load(unseen.after_first_run(self.machine, flags), flags)
        if startup.policy is None or unseen.moves_tmpdir(startup.policy):
            startup = self._load(unseen.with_what_must_exist(startup.machine, flags), flags)
        if startup.policy is None:
            return startup
        machine = unseen.with_writable_roots(startup.machine, startup.policy)
        return startup._replace(machine=machine, policy=unseen.with_named_paths(startup.policy))

    def _load(self, machine: Machine, flags: Flags) -> "Startup":
        try:
            return Startup(self, machine, flags, load_policy(machine, flags), None)
        except NoVerdictError as error:
            return Startup(self, machine, flags, None, error.verdict)

    def trusting(self, folders: Iterable[str]) -> "Workspace":
        trusted = dict.fromkeys(map(self.machine.disk.real, folders), "trusted")
        return self._replace(machine=self.machine._replace(trust={**self.machine.trust, **trusted}))

    def with_files(
        self, texts: Mapping[str, str | None], folders: Iterable[str] = ()
    ) -> "Workspace":
        """Return the workspace after a change. A text of None takes a file away."""
        machine = with_texts(self.machine, texts)
        return self._replace(machine=assuming(machine, folders=folders) if folders else machine)

    def start_with(self, setup: Setup) -> "Startup":
        """Start with a setup's folder, flags and variables too. Its files only fill gaps."""
        machine = self.machine._replace(env={**self.machine.env, **setup.env})
        try:
            if setup.cwd or setup.files:
                machine = _with_files_of(setup, machine)
        except NoVerdictError as error:
            return Startup(self, machine, Flags(setup.client, {}), None, error.verdict)
        args = (*self.args, *setup.args)
        return self._replace(machine=machine, args=args, client=setup.client).start()

    def located(self, place: Location | None) -> Location | None:
        """Return a place as the reader knows it. A shared workspace has none outside its files."""
        machine = self.machine
        if not (place and self.names and machine.spelling.is_absolute(place.file)):
            return place
        for path in ancestors(machine.path(place.file, "/")):
            if path in self.names:
                rest = place.file[len(machine.show(path)) :].replace("\\", "/")
                return place._replace(file=(self.names[path] + rest).removeprefix("./"))
        return None if self.is_shared else place


class Startup(NamedTuple):
    """What came of starting Codex in a workspace."""

    workspace: Workspace
    # The workspace's machine, with all that was taken to exist there.
    machine: Machine
    # These are empty if they do not parse.
    flags: Flags
    # Exactly one of these two is set.
    policy: Policy | None
    stop: Verdict | None

    @property
    def started_on(self) -> Machine:
        """The machine as Codex sees it, after `--cd`."""
        return self.policy.machine if self.policy else self.machine


def _with_files_of(setup: Setup, machine: Machine) -> Machine:
    cwd = machine.path(setup.cwd or ".", machine.project)
    paths = {name: machine.path(name, machine.project) for name in setup.files}
    folders = [path for name, path in paths.items() if name.endswith("/")]
    texts = {path: setup.files[name] for name, path in paths.items() if path not in folders}
    return assuming(machine, texts, [cwd, *folders])._replace(cwd=machine.disk.real(cwd))
