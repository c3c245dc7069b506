#include "fe_reference/geometry/abaqus_elements.h"

#include "fe_reference/base/text.h"

#include <fmt/format.h>

#include <map>
#include <regex>

namespace dealpinn
{
AbaqusElementType::AbaqusElementType(const std::string &name)
{
  static const std::regex solid(R"([a-z]*c3d(\d\d?)[a-z]*)");
  static const std::regex surface(R"((?:cps|cpeg?|[a-z]*c2d|m3d|r3d|sfm3d|ds|s|stri)([34689])(?:[a-z]*5?))");
  static const std::regex axisymmetric(R"(([a-z]*c|cg|s|ds|m|r)ax\d.*)");
  static const std::regex line(R"((t[23]d|dc1d|r2d|b[23]|pipe[23])\d[a-z]*)");
  static const std::regex discrete(R"((mass|rotaryi|heatcap|spring|dashpot|conn|dcoup|gap|dgap).*)");
  const std::string type = canonical(name.substr(0, 40));
  std::smatch match;
  if (type == "cax4p") // meshio's name for any quadrilateral
  {
    dim = 2;
    node_count = 4;
  }
  else if (std::regex_match(type, match, solid) || std::regex_match(type, match, surface))
  {
    dim = std::regex_match(type, solid) ? 3 : 2;
    node_count = std::stoul(match[1]);
  }
  else if (std::regex_match(type, line))
    dim = 1;
  else if (std::regex_match(type, axisymmetric))
    throw MeshError(fmt::format("the element type {} is axisymmetric, but 2D problems are plane. To solve a plane "
                                "problem on this mesh, change the type to a plane one, such as CPS4.",
                                name));
  else if (!std::regex_match(type, discrete))
    throw MeshError(fmt::format("the element type '{:.40}' is not a known solid, plane, shell, truss or beam.", name));
}

void convert_abaqus_node_order(std::vector<std::int64_t> &nodes)
{
  if (nodes.size() != 27)
    return;
  const std::vector<std::int64_t> original = nodes;
  constexpr std::array<std::size_t, 7> sources{26, 24, 23, 25, 21, 22, 20}; // the faces S6, S4, S3, S5, S1, S2; centre
  for (std::size_t k = 0; k < sources.size(); ++k)
    nodes[20 + k] = original[sources[k]];
}

std::vector<std::size_t> add_abaqus_faces(const std::size_t element, const std::string &label, ElementList &list)
{
  // The vertices of the faces S1, S2 and so on, by the dimension and the vertex count of the element.
  static const std::map<std::pair<unsigned, unsigned>, std::vector<std::vector<unsigned>>> face_vertices{
      {{2, 3}, {{0, 1}, {1, 2}, {2, 0}}},
      {{2, 4}, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}},
      {{3, 4}, {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}}},
      {{3, 8}, {{0, 1, 2, 3}, {4, 7, 6, 5}, {0, 4, 5, 1}, {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}}}};
  const Element cell = list.elements[element];
  const std::string side = canonical(label);
  if (cell.dim < 2 || (cell.dim == 2 && (side == "spos" || side == "sneg")))
    return {element};
  std::vector<std::size_t> indices;
  const std::vector<std::vector<unsigned>> &faces = face_vertices.at({cell.dim, count_vertices(cell)});
  for (std::size_t k = 0; k < faces.size(); ++k)
    if (side.empty() || side == fmt::format("s{}", k + 1) || (cell.dim == 2 && side == fmt::format("e{}", k + 1)))
    {
      indices.push_back(list.elements.size());
      Element &face = list.elements.emplace_back(Element{cell.number, cell.dim - 1, {}});
      for (const unsigned vertex : faces[k])
        face.nodes.push_back(cell.nodes[vertex]);
    }
  if (indices.empty())
    throw MeshError(fmt::format("element {} has no face '{:.40}'.", cell.number, label));
  if (side.empty())
    indices.push_back(element);
  return indices;
}
} // namespace dealpinn
