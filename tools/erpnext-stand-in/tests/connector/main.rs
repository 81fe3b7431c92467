#![cfg(test)]

mod contract;
mod doctor;
mod faults;
mod recorded;
mod traps;
mod webhook;
mod world;
