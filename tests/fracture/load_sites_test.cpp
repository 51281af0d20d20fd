#include <rubble/fracture.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace rubble::test::load_sites_test {
namespace {

TEST_CASE("a header says which columns of a sites file are x, y and z") {
  const ScratchFolder folder;
  const std::vector<Vec3d> expected{{1, 2, 3}, {4, 5, 6}};
  for (const char* text : {"z,y,x\n3,2,1\n6,5,4\n", "id\tX\tY\tZ\n7\t1\t2\t3\n8\t4\t5\t6 # last\n",
                           "name,x,y,z,note\n\"a, b\",1,2,3,\n#2,4,5,6,see #1\n# 3,7,8,9,\n",
                           ",x,y,z,,\n0,1,2,3,,\n,,,,,\n1,4,5,6,,\n",
                           "#x y z\n1 2 3#a\n#7 8 9\n# 7 8\n//7,8,9\n4,5,6,\n"}) {
    INFO(text);
    CHECK(must(load_sites(folder.write("a.csv", text))) == expected);
  }
  check_error(load_sites(folder.write("a.csv", "id x y z w\n1 2 3 4\n")),
              "line 2: the header has 5 columns, but this row has 4");
}

TEST_CASE("a spreadsheet's error in a sites file is not taken for a comment") {
  const ScratchFolder folder;
  for (const std::string row : {"#DIV/0!,2,3", "#N/A\t2\t3", "1,#REF!,3", "1;2;#N/A",
                                "#VALUE!,#VALUE!,#VALUE!", "#N/A,#N/A,3"})
    check_error(load_sites(folder.write("a.csv", "4,5,6\n" + row)), "line 2");
}

}  // namespace
}  // namespace rubble::test::load_sites_test
