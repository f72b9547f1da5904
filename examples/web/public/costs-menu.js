// The menu named Costs: the presets, and any that came from calibrating or from the stored note.
import { presets } from 'hashlanes';
import { areSame } from './costs.js';
import { memory } from './format.js';

const menu = document.querySelector('[name="costs"]');
const costsByName = { ...presets };
const TITLES = { calibrated: 'calibrated', stored: 'this note', measured: 'measured' };

export const chosenCosts = () => costsByName[menu.value];

export const choices = () =>
  [...menu.options].map(({ value, text }) => ({
    name: value,
    label: text,
    costs: costsByName[value],
  }));

/** Costs as an entry of the menu, with a label short enough for a phone. `name` is one of TITLES. */
export const toChoice = (name, costs) => ({
  name,
  label: `${memory(costs.memoryKiB)} (${TITLES[name]})`,
  costs,
});

/** Selects the entry that has these costs. If there is none, it is added in place of any of its name. */
export function choose({ name, label, costs }) {
  const known = choices().find((choice) => areSame(choice.costs, costs));
  if (!known) {
    costsByName[name] = costs;
    menu.querySelector(`[value="${name}"]`)?.remove();
    menu.add(new Option(label, name));
  }
  menu.value = known?.name ?? name;
}

/** Selects the stored note's costs, if there is one. No other entry may go on calling itself "this note". */
export function showStored(costs) {
  menu.querySelector('[value="stored"]')?.remove();
  if (costs) choose(toChoice('stored', costs));
}
