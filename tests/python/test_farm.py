"""The farm, on real Dask processes that listen on loopback alone."""
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
from distributed import Client
from harness import ROOT, ProgramTest, box_obj, read_scene
from rubble.farm._cluster import connect

SCENES = ROOT / "examples/scenes"


class Farm(ProgramTest):
    def spawn(self, *arguments, **options):
        process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], cwd=self.folder,
                                   env={**os.environ, "RUBBLE_CACHE_DIR": str(self.cache_folder)},
                                   text=True, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def farm(self, *arguments):
        return self.spawn("rubble.farm", *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def wait_for(self, condition):
        deadline = time.monotonic() + 300
        while not (found := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return found

    def cluster(self, count):
        """Returns its client, and its workers' processes by their names."""
        quiet = {"stderr": subprocess.DEVNULL}
        card = self.folder / "scheduler.json"
        self.spawn("distributed.cli.dask_scheduler", "--host", "127.0.0.1", "--port", 0,
                   "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card,
                   **quiet)
        self.wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        workers = {f"w{index}": self.spawn(
            "distributed.cli.dask_worker", address, "--host", "127.0.0.1", "--no-nanny",
            "--nthreads", 1, "--no-dashboard", "--dashboard-address", "127.0.0.1:0",
            "--local-directory", self.folder, "--name", f"w{index}", **quiet)
            for index in range(count)}
        client = self.enterContext(Client(address))
        client.wait_for_workers(count, timeout=300)
        return client, workers

    def summary(self, folder):
        with (self.folder / folder / "summary.csv").open() as file:
            return {row["name"]: row for row in csv.DictReader(file)}

    def test_a_sweep_outlives_a_worker_and_a_bad_input(self):
        scene = {**read_scene(SCENES / "wall.json"), "duration": 20, "solver": {"sleep": False}}
        self.write("wall.json", scene)
        client, workers = self.cluster(2)
        sweep = ("sweep", "wall.json", "-o", "shots", "--scheduler", client.scheduler.address,
                 "--vary", "ball.shape.radius=0.1,0.15,-1,0.17,0.2")
        running = self.farm(*sweep)
        # Two half-written caches show that each worker is in the middle of a bake.
        self.wait_for(lambda: len(list(self.folder.glob("shots/.rubble-*.tmp"))) == 2)
        workers["w0"].kill()
        output, _ = self.finish(running, 1)
        self.assertEqual(len(client.scheduler_info()["workers"]), 1)
        self.assertIn("wall-_1 failed: scene: bodies[0].shape.radius: must be", output)
        self.assertIn("4 done, 0 skipped, 1 failed", output)
        for radius in (0.1, 0.15, 0.17, 0.2):
            scene["bodies"][0]["shape"]["radius"] = radius
            self.rubble("bake", self.write("local.json", scene), "-o", "local.rcache", "--no-cache")
            self.assertTrue((self.folder / f"shots/wall-{radius}.rcache").read_bytes()
                            == (self.folder / "local.rcache").read_bytes(), radius)
        self.assertEqual(self.rubble_json("cache")["entries"], 1)

        (self.folder / "shots/wall-0.1.rcache").write_text("damaged")
        self.assertIn("1 done, 3 skipped, 1 failed", self.finish(self.farm(*sweep), 1)[0])

    def test_a_folder_is_fractured_once_unless_an_input_changes(self):
        self.write("assets/deep/crate.obj", box_obj())
        self.write("assets/broken.obj", "f 1 2 3\n")
        for name in ("tower.obj", "tower.mtl"):
            shutil.copy(SCENES / name, self.folder / "assets")
        flags = "--pieces", 20, "--pattern", "impact", "--center", "0,1,0"

        def statuses():
            self.finish(self.farm("fracture", "assets", "-o", "out", "--workers", 1, *flags), 1)
            return [row["status"] for row in self.summary("out").values()]

        self.assertEqual(statuses(), ["failed", "done", "done"])
        self.assertIn("broken.obj", self.summary("out")["assets/broken.obj"]["error"])
        self.rubble("fracture", "assets/deep/crate.obj", "-o", "crate.rgc", *flags)
        self.assertEqual((self.folder / "crate.rgc").read_bytes(),
                         (self.folder / "out/deep/crate.rgc").read_bytes())
        materials = self.folder / "assets/tower.mtl"
        materials.write_text(materials.read_text().replace("Kd 0.", "Kd 0.1"))
        self.assertEqual(statuses(), ["failed", "skipped", "done"])

    def test_mistakes_are_named_before_any_work(self):
        self.write("a.obj", box_obj())
        self.write("keyed.json", {"bodies": [
            {"shape": {"type": "sphere"}, "position": [0, 5, 0], "keyframes": [{"time": 1}]}]})
        for words, arguments in [
                ("--pieces: must be", ["fracture", "a.obj", "--pieces", "0"]),
                ("bodies[5].name: the scene has no such place",
                 ["sweep", SCENES / "wall.json", "--vary", "bodies[5].name=a"]),
                ("position[0]: the scene has no such place",
                 ["sweep", "keyed.json", "--vary", "bodies[0].keyframes[0].position[0]=1"])]:
            self.assertIn(words, self.finish(self.farm(*arguments, "-o", "out"), 1)[1])
        self.assertEqual(self.files(), ["a.obj", "keyed.json"])

    def test_a_local_cluster_listens_on_loopback_alone(self):
        with ExitStack() as stack:
            connect(None, 1, stack)
            ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
            hosts = {socket.laddr.ip for process in ours for socket in process.connections()
                     if socket.status == psutil.CONN_LISTEN}
        self.assertEqual(hosts, {"127.0.0.1"})
