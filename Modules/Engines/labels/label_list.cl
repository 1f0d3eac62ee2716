// As PlaceOf in LabelTables.h.
int PlaceOf(__global const IN* labels, int count, IN label) {
  if (count == 0 || !(label >= labels[0] && label <= labels[count - 1])) {
    return -1;
  }
  int place = (int)min((ulong)convert_long_sat(label) - (ulong)convert_long_sat(labels[0]), (ulong)count - 1);
  if (labels[place] != label) {
    place = 0;
    for (int left = count; left > 1; left -= left / 2) {
      place += labels[place + left / 2] <= label ? left / 2 : 0;
    }
  }
  return labels[place] == label ? place : -1;
}
