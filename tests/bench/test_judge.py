"""The benchmark's judge, on arrangements whose overlaps are known."""
import math
import unittest

from judge import judge


def cube(x, y, z=0, size=1, **keys):
    return {"shape": {"type": "box", "size": [size] * 3}, "position": [x, y, z], **keys}


def ball(x, y, z=0, **keys):
    return {"shape": {"type": "sphere", "radius": 0.5}, "position": [x, y, z], **keys}


def eighth_turn(x, y, z):
    return [math.sin(math.pi / 8) * along for along in (x, y, z)] + [math.cos(math.pi / 8)]


def judged(bodies, ends=None):
    return judge({"bodies": bodies}, {"bodies": ends or bodies})


class Overlap(unittest.TestCase):
    def check(self, mm, *bodies):
        quality = judged(list(bodies))
        self.assertEqual(quality["overlapping_pairs"], 1 if mm else 0)
        self.assertAlmostEqual(quality["penetration_mm"]["max"], mm, 2)

    def test_faces(self):
        self.check(20, cube(0, 5), cube(0.98, 5.3))
        self.check(0, cube(0, 5), cube(1, 5))

    def test_crossed_edges(self):
        lower = cube(0, 5, rotation=eighth_turn(1, 0, 0))
        self.check(7, lower, cube(0, 5 + math.sqrt(2) - 0.007, rotation=eighth_turn(0, 0, 1)))

    def test_spheres(self):
        self.check(30, ball(0, 5), ball(0.97, 5))
        self.check(10, cube(0, 5), ball(0.99, 5))
        for mm, expected in (4, 4), (-4, 0):
            off_edge = 0.5 + (0.5 - mm / 1000) / math.sqrt(2)
            off_corner = 0.5 + (0.5 - mm / 1000) / math.sqrt(3)
            self.check(expected, cube(0, 5), ball(off_edge, 5 + off_edge))
            self.check(expected, ball(off_corner, 5 + off_corner, off_corner), cube(0, 5))

    def test_static_bodies_may_overlap_each_other(self):
        self.check(0, cube(0, 5, motion="static"), cube(0.5, 5, motion="static"), cube(9, 5))

    def test_the_percentile_is_over_overlapping_pairs(self):
        pairs = [cube(x, 5, 3 * mm) for mm in range(102) for x in (0, 1 - mm / 1000)]
        self.assertEqual(judged(pairs)["penetration_mm"], {"max": 101, "p99": 100, "mean": 51})


class Fate(unittest.TestCase):
    def test_in_the_ground_sunk_and_under_it(self):
        quality = judged([cube(0, 0.49), cube(3, -0.1), cube(6, -0.6)])
        self.assertEqual([quality[key] for key in ("ground_penetration_mm", "sunk", "escaped")],
                         [600, 1, 1])

    def test_out_of_the_bin_or_not_a_number(self):
        walls = [cube(-5, 0.5, -5, motion="static"), cube(5, 0.5, 5, motion="static")]
        starts = [cube(0, 1), cube(2, 1), cube(0, 1, 2), cube(20, 1)]
        ends = [cube(7, 1), cube(None, 1), cube(0, 1, -2), cube(30, 1)]
        self.assertEqual(judged(walls + starts, walls + ends)["escaped"], 2)

    def test_height_drift_and_sleep(self):
        quality = judged([cube(0, 1, size=2), cube(5, 10), ball(9, 50)],
                         [cube(0, 1, size=2, sleeping=True), cube(5.003, 10, 0.004), ball(9, 50)])
        self.assertEqual([quality[key] for key in ("mean_height", "max_drift_mm", "asleep")],
                         [2, 5, 0.3333])
