let seats = 120;

function hasRoom(wanted: number): boolean {
  return seats >= wanted;
}

function take(wanted: number): true {
  seats -= wanted;
  return true;
}

export function book(wanted: number): boolean {
  return hasRoom(wanted) && take(wanted);
}

// A school is never turned away, so the hall can be overbooked.
export function bookForGroup(wanted: number, isSchool: boolean): boolean {
  if (!isSchool && !hasRoom(wanted)) return false;
  return take(wanted);
}
