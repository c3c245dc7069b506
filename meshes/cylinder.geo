// A cylinder a little off the middle of a channel, in curved triangles.
Mesh.ElementOrder = 2;
coarse = 0.06;
fine = 0.01;
Point(1) = {0, 0, 0, coarse / 2};
Point(2) = {2.2, 0, 0, coarse * 2};
Point(3) = {2.2, 0.41, 0, coarse * 2};
Point(4) = {0, 0.41, 0, coarse / 2};
Point(10) = {0.2, 0.2, 0};
For k In {1:4}
  Point(10 + k) = {0.2 + 0.05 * Cos(k * Pi / 2), 0.2 + 0.05 * Sin(k * Pi / 2), 0, fine};
EndFor
For k In {1:4}
  Line(k) = {k, k % 4 + 1};
  Circle(10 + k) = {10 + k, 10, 11 + k % 4};
EndFor
Curve Loop(1) = {1:4};
Curve Loop(2) = {11:14};
Plane Surface(1) = {1, 2};

Physical Curve("inlet") = {4};
Physical Curve("outlet") = {2};
Physical Curve("wall") = {1, 3};
Physical Curve("cylinder") = {11:14};
Physical Surface("fluid") = {1};
