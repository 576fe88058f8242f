// What the bits of flag fields mean.
import { AppearanceBit, damageOf, EntityKind } from '../appearance.ts';
import { encodingClassOf } from '../audio/decoders.ts';
import type { BitSet } from '../layouts/enumerations.ts';
import { numbered, type Labels } from './labels.ts';
import type { Names } from './names.ts';

export const DAMAGE_LABELS = ['no damage', 'slight damage', 'moderate damage', 'destroyed'] as const;

function flags(list: string): (value: number) => string[] {
  const labels: Labels = numbered(list);
  return (value) => Object.entries(labels).flatMap(([bit, label = '']) => ((value >>> Number(bit)) & 1 ? [label] : []));
}

const PLATFORM_BITS: [mask: number, label: string][] = [
  [AppearanceBit.mobilityKill, 'mobility kill'],
  [AppearanceBit.firepowerKill, 'firepower kill'],
  [AppearanceBit.smoke, 'smoke plume'],
  [AppearanceBit.engineSmoke, 'engine smoke'],
  [AppearanceBit.flames, 'flames'],
  [AppearanceBit.powerPlantOn, 'power plant on'],
];
const COMMON_BITS: typeof PLATFORM_BITS = [
  [AppearanceBit.frozen, 'frozen'],
  [AppearanceBit.deactivated, 'deactivated'],
];

/** Most bits depend on the kind of entity, so only a platform's are spelled out. */
export function describeAppearance(appearance: number, kind: number = EntityKind.platform): string[] {
  const damage = damageOf(appearance, kind);
  const bits = kind === EntityKind.platform ? [...PLATFORM_BITS, ...COMMON_BITS] : COMMON_BITS;
  return [
    ...(damage > 0 ? [DAMAGE_LABELS[damage]] : []),
    ...bits.filter(([mask]) => appearance & mask).map(([, label]) => label),
  ];
}

export function describeEncoding(encoding: number, names: Names): string {
  const encodingClass = encodingClassOf(encoding);
  if (encodingClass > 0) return names.label('encodingClass', encodingClass) ?? '';
  return names.label('encodingType', encoding) ?? `Audio type ${encoding}`;
}

const ARTICULATION_METRIC = 31;
const ORIGINS = ['', 'live', 'virtual', 'constructive'];

const DESCRIBERS: Record<BitSet, (value: number, names: Names, kind: number) => (string | undefined)[]> = {
  appearance: (value, _, kind) => describeAppearance(value, kind),
  pduStatus: (value) => [ORIGINS[(value >>> 1) & 3], ...flags('transferred, 3=coupled')(value)],
  encodingScheme: (value, names) => [describeEncoding(value, names)],
  articulation: (value, names) => [
    names.label('articulatedPart', value & ~ARTICULATION_METRIC) ?? `part ${value & ~ARTICULATION_METRIC}`,
    names.label('articulationMetric', value & ARTICULATION_METRIC),
  ],
  cryptoKey: (value) => (value === 0 ? [] : [`key ${value & 0x7fff}`, `mode ${value >>> 15}`]),
  objectAppearance: (value) => [
    `${value & 0xff}% complete`,
    DAMAGE_LABELS[(value >>> 8) & 3],
    ...flags('10=predistributed, deactivated, smoking, flaming')(value),
  ],
  capabilities: flags('ammunition supply, fuel supply, recovery, repair'),
  frozenBehavior: flags('keep the clock running, keep sending, keep processing'),
  spreadSpectrum: flags('frequency hopping, pseudo-noise, time hopping'),
  directedEnergyFlags: flags('weapon on, state change'),
  iffOptions: flags('change, 3=heartbeat, interrogator, interactive'),
  iffStatus: flags('on'),
  minefieldAppearance: flags('2=inactive, lane, 13=deactivated'),
  mineDataFilter: flags(`ground depth, water depth, snow depth, orientation, thermal contrast, reflectance,
    time laid, trip wires, fusing, detection, paint`),
  environmentStatus: flags('last, active'),
  objectModifications: flags('location, orientation'),
};

/** `kind` is that of the entity, for its appearance. */
export function describeBits(bits: BitSet, value: number, names: Names, kind: number): string {
  return DESCRIBERS[bits](value, names, kind).filter(Boolean).join(', ');
}
