// How the parts of a world take part in snapshots.
//
// Each that keeps anything from one step to the next has a transfer(archive), which names those
// members, for saving and loading alike: see archive.hpp. Scratch space is left out.
//
// Those that hold what a program added also list() it in an Inventory, and can resume() from one
// in a new world. That is what other releases read. They are defined in list.cpp and resume.cpp.
#pragma once

namespace rubble::snapshot {
struct Inventory;
}
