#!/usr/bin/env node
import { program } from 'commander';

program.name('surety').parse();
