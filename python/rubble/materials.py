"""Stock materials. Change one with dataclasses.replace(). See docs/materials.md."""
from ._native import _stock_materials

stock = _stock_materials()
concrete = stock["concrete"]
brick = stock["brick"]
stone = stock["stone"]
glass = stock["glass"]
ceramic = stock["ceramic"]
plaster = stock["plaster"]
ice = stock["ice"]
wood = stock["wood"]
