// k-means in its plainest form (Lloyd's algorithm).
type Point = number[];

const squaredDistance = (a: Point, b: Point) => a.reduce((sum, value, at) => sum + (value - b[at]) ** 2, 0);

/** The position of the nearest centre; the first wins a tie. */
function nearest(point: Point, centres: Point[]): number {
  const distances = centres.map((centre) => squaredDistance(point, centre));
  return distances.indexOf(Math.min(...distances));
}

function mean(points: Point[]): Point {
  return points[0].map((_, column) => points.reduce((sum, point) => sum + point[column], 0) / points.length);
}

export function kMeans(points: Point[], start: Point[], maxRounds = 300) {
  let centres = start;
  let labels = points.map((point) => nearest(point, centres));
  for (let round = 1; round <= maxRounds; round++) {
    // Move each centre to the mean of its points. One that has none stays where it is.
    centres = centres.map((centre, cluster) => {
      const members = points.filter((_, row) => labels[row] === cluster);
      return members.length > 0 ? mean(members) : centre;
    });
    // Give each point to its nearest centre, and stop when that changes nothing.
    const before = labels;
    labels = points.map((point) => nearest(point, centres));
    if (labels.every((label, row) => label === before[row])) break;
  }
  const inertia = points.reduce((sum, point, row) => sum + squaredDistance(point, centres[labels[row]]), 0);
  return { centres, labels, inertia };
}

if (process.argv[1] === import.meta.filename) {
  const points = [[0], [1], [2], [10], [11], [12]];
  console.log(kMeans(points, [[0], [1]])); // centres 1 and 11, inertia 4
}
