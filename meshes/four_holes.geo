// The unit square without four disks of radius 0.1, in curved triangles.
Mesh.ElementOrder = 2;
coarse = 0.06;
fine = 0.02;
sx[] = {-1, 1, 1, -1};
sy[] = {-1, -1, 1, 1};
For i In {0:3}
  Point(i + 1) = {sx[i] / 2, sy[i] / 2, 0, coarse / 2};
EndFor
For i In {0:3}
  Line(i + 1) = {i + 1, (i + 1) % 4 + 1};
  centre = 10 * (i + 1);
  Point(centre) = {0.3 * sx[i], 0.3 * sy[i], 0};
  For k In {1:4}
    Point(centre + k) = {0.3 * sx[i] + 0.1 * Cos(k * Pi / 2), 0.3 * sy[i] + 0.1 * Sin(k * Pi / 2), 0, fine};
  EndFor
  For k In {1:4}
    Circle(centre + k) = {centre + k, centre, centre + k % 4 + 1};
  EndFor
  Curve Loop(i + 2) = {centre + 1:centre + 4};
EndFor
Curve Loop(1) = {1:4};
Plane Surface(1) = {1:5};
Mesh.CharacteristicLengthExtendFromBoundary = 0;
Mesh.CharacteristicLengthMax = coarse * 2 / 3;

Physical Curve("square") = {1:4};
Physical Curve("holes") = {11:14, 21:24, 31:34, 41:44};
Physical Surface("plate") = {1};
